--TEST--
One object under two names
--DESCRIPTION--
known-failure: fault aliased-objects
--FILE--
<?php
class Box { public $content = 0; }
function relay(Box $from, Box $to) {
    $sum = 0;
    for ($i = 0; $i < 200; $i++) {
        $from->content = 1;
        $to->content = 2;
        $sum += $from->content;
    }
    return $sum;
}
$box = new Box;
var_dump(relay($box, $box));
--EXPECT--
int(400)
