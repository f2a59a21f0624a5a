--TEST--
One variable passed by reference twice
--DESCRIPTION--
known-failure: fault aliased-references
--FILE--
<?php
function relay(&$from, &$to) {
    $sum = 0.0;
    for ($i = 0; $i < 200; $i++) {
        $from = 1.0;
        $to = 2.0;
        $sum += $from;
    }
    return $sum;
}
$cell = 0.0;
var_dump(relay($cell, $cell));
--EXPECT--
float(400)
