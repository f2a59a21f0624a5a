--TEST--
A variable that is unset just before an exit
--DESCRIPTION--
known-failure: fault unset-not-restored
--FILE--
<?php
function forget() {
    $note = 1;
    for ($i = 0; $i < 200; $i++) {
        unset($note);
        if ($i === 150) {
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
