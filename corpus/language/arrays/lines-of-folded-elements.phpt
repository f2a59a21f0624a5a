--TEST--
The line of a warning about a key, where PHP has worked out the value
--FILE--
<?php
$a = [
  [],
  "x",
  [1,
   null => null,
   null => "s",
   null => -1,
   1.5 => 2 + 3,
   2.5 => [
     1],
   null => $zz ?? 1,
  ]
];
$b = [

  null =>
   f(
   ),
  3.5 => true];
$b = [

  "k" =>
    7,
  3.5 => true];
function f() {}
--EXPECTF--

Deprecated: Using null as an array offset is deprecated, use an empty string instead in %s on line 3

Deprecated: Using null as an array offset is deprecated, use an empty string instead in %s on line 7

Deprecated: Using null as an array offset is deprecated, use an empty string instead in %s on line 3

Deprecated: Implicit conversion from float 1.5 to int loses precision in %s on line 3

Deprecated: Implicit conversion from float 2.5 to int loses precision in %s on line 3

Deprecated: Using null as an array offset is deprecated, use an empty string instead in %s on line 12

Deprecated: Using null as an array offset is deprecated, use an empty string instead in %s on line 18

Deprecated: Implicit conversion from float 3.5 to int loses precision in %s on line 18

Deprecated: Implicit conversion from float 3.5 to int loses precision in %s on line 24
