--TEST--
A record whose fields come in another order
--DESCRIPTION--
known-failure: fault moved-key
--FILE--
<?php
$boxes = array_fill(0, 150, ['width' => 1, 'height' => 2]);
$boxes[] = ['height' => 500, 'width' => 1];
$width = 0;
foreach ($boxes as $box) {
    $width += $box['width'];
}
var_dump($width);
--EXPECT--
int(151)
