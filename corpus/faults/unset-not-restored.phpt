--TEST--
A variable that is unset just before an exit
--DESCRIPTION--
known-failure: fault unset-not-restored
--FILE--
<?php
function check(int $i) { return $i === 150 ? 1 : 0; }
function forget() {
    $note = 1;
    for ($i = 0; $i < 200; $i++) {
        unset($note);
        if (check($i)) {
            return isset($note);
        }
        $note = $i;
        echo '';
        abs($note . '');
    }
}
var_dump(forget());
--EXPECT--
bool(false)
