--TEST--
Keys and the next index
--FILE--
<?php
$a = [-5 => 1]; $a[] = 2; $a["7"] = 3; $a["07"] = 4; $a[true] = 5; $a[2.7] = 6; $a[] = 7; unset($a[8]); $a[] = 8; echo json_encode($a), "\n";
$full = [PHP_INT_MAX => 1]; foreach ([fn() => $full[] = 1, fn() => $full[][] = 1, fn() => $full[] .= 1, fn() => [PHP_INT_MAX => 1, 2], fn() => $full[[]], fn() => $full[new stdClass] = 1] as $f) try { $f(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
$e = []; $e[-3] = 1; $e[] = 2; $n = null; $n[-3] = 1; $n[] = 2; $f = false; $f[] = 1; $p = []; $p[] += 1; $p[]++; echo json_encode([$e, $n, $f, $p, ["-9223372036854775808" => 1]]); var_dump(["-9223372036854775808" => 1], (array) (object) [1, 'a' => 2]);
--EXPECTF--
Deprecated: Implicit conversion from float 2.7 to int loses precision in %s on line 2
{"-5":1,"-4":2,"7":3,"07":4,"1":5,"2":6,"9":8}
Cannot add element to the array as the next element is already occupied
Cannot add element to the array as the next element is already occupied
Cannot add element to the array as the next element is already occupied
Cannot add element to the array as the next element is already occupied
Cannot access offset of type array on array
Cannot access offset of type stdClass on array

Deprecated: Automatic conversion of false to array is deprecated in %s on line 4
[{"-3":1,"-2":2},{"-3":1,"-2":2},[1],[1,1],{"-9223372036854775808":1}]array(1) {
  [-9223372036854775808]=>
  int(1)
}
array(2) {
  [0]=>
  int(1)
  ["a"]=>
  int(2)
}
