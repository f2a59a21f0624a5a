--TEST--
__debugInfo
--FILE--
<?php
class A { function __debugInfo() { return ['a' => 1, "\0*\0b" => 2, "\0A\0c" => 3, 4]; } }
var_dump(new A); print_r(new A);
--EXPECT--
object(A)#1 (4) {
  ["a"]=>
  int(1)
  ["b":protected]=>
  int(2)
  ["c":"A":private]=>
  int(3)
  [0]=>
  int(4)
}
A Object
(
    [a] => 1
    [b:protected] => 2
    [c:A:private] => 3
    [0] => 4
)
