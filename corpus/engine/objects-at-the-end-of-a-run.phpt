--TEST--
Objects that handlers and static variables still hold when the classes go
--FILE--
<?php
class Held { public static $last; public int $number = 1; }
function keep() { static $kept; $kept = new Held; return $kept; }
Held::$last = new Held;
$held = keep();
set_error_handler(function () use ($held) {});
var_dump(new Held == new Held, new Held);
--EXPECT--
bool(true)
object(Held)#5 (1) {
  ["number"]=>
  int(1)
}
