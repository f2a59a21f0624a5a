--TEST--
An instanceof that meets a second class
--DESCRIPTION--
known-failure: fault instanceof-class
--FILE--
<?php
class Coin {}
class Button {}
$coins = 0;
foreach ([...array_fill(0, 150, new Coin), new Button, new Button] as $thing) {
    $coins += (int) ($thing instanceof Coin);
}
var_dump($coins);
--EXPECT--
int(150)
