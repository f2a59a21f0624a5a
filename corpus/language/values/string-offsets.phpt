--TEST--
Offsets of strings
--FILE--
<?php
$s = "hello";
foreach ([0, -1, 5, -6, "1", "1x", "x", "1.0", 1.7, true, null, [], new stdClass] as $k) {
  try { var_dump(isset($s[$k]), empty($s[$k]), isset($s[$k][0])); } catch (Error $e) { echo $e->getMessage(), "\n"; }
  try { echo $s[$k], $s[$k] ?? '?', "\n"; } catch (Error $e) { echo $e->getMessage(), "\n"; }
  try { $t = $s; $t[$k] = "JK"; echo $t, "\n"; } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
foreach ([fn() => $s[0][0] = 1, fn() => $s[0]->a = 1, fn() => $s[0]++, fn() => $s[0] .= 1, fn() => $s[] = 1, fn() => $s[0] = "", fn() => [&$s[0]], fn() => $s[0]->a++, function () use ($s) { unset($s[0][0]); }, function () use ($s) { foreach ($s[0] as &$c); }, fn() => $s[0] = &$s, fn() => $s[0] = []] as $f) {
  try { $f(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
$empty = ""; $empty[3] = "x"; var_dump($empty, $s[0] = $s[1] = "ab", $s);
--EXPECTF--
bool(true)
bool(false)
bool(true)
hh

Warning: Only the first byte will be assigned to the string offset in %s on line 6
Jello
bool(true)
bool(false)
bool(true)
oo

Warning: Only the first byte will be assigned to the string offset in %s on line 6
hellJ
bool(false)
bool(true)
bool(false)

Warning: Uninitialized string offset 5 in %s on line 5
?

Warning: Only the first byte will be assigned to the string offset in %s on line 6
helloJ
bool(false)
bool(true)
bool(false)

Warning: Uninitialized string offset -6 in %s on line 5
?

Warning: Illegal string offset -6 in %s on line 6
hello
bool(true)
bool(false)
bool(true)
ee

Warning: Only the first byte will be assigned to the string offset in %s on line 6
hJllo

Warning: Illegal string offset "1x" in %s on line 4
bool(false)
bool(true)
bool(true)

Warning: Illegal string offset "1x" in %s on line 5
e
Warning: Illegal string offset "1x" in %s on line 5
e

Warning: Illegal string offset "1x" in %s on line 6

Warning: Only the first byte will be assigned to the string offset in %s on line 6
hJllo
bool(false)
bool(true)
bool(false)
Cannot access offset of type string on string
Cannot access offset of type string on string
bool(false)
bool(true)
bool(false)
Cannot access offset of type string on string
Cannot access offset of type string on string

Deprecated: Implicit conversion from float 1.7 to int loses precision in %s on line 4

Deprecated: Implicit conversion from float 1.7 to int loses precision in %s on line 4
bool(true)
bool(false)
bool(true)

Warning: String offset cast occurred in %s on line 5
ee

Warning: String offset cast occurred in %s on line 6

Warning: Only the first byte will be assigned to the string offset in %s on line 6
hJllo
bool(true)
bool(false)
bool(true)

Warning: String offset cast occurred in %s on line 5
ee

Warning: String offset cast occurred in %s on line 6

Warning: Only the first byte will be assigned to the string offset in %s on line 6
hJllo
bool(true)
bool(false)
bool(true)

Warning: String offset cast occurred in %s on line 5
hh

Warning: String offset cast occurred in %s on line 6

Warning: Only the first byte will be assigned to the string offset in %s on line 6
Jello
Cannot access offset of type array on string
Cannot access offset of type array on string
Cannot access offset of type array on string
Cannot access offset of type stdClass on string
Cannot access offset of type stdClass on string
Cannot access offset of type stdClass on string
Cannot use string offset as an array
Cannot use string offset as an object
Cannot increment/decrement string offsets
Cannot use assign-op operators with string offsets
[] operator not supported for strings
Cannot assign an empty string to a string offset
Cannot create references to/from string offsets
Cannot use string offset as an object
Cannot use string offset as an array
Cannot create references to/from string offsets
Cannot create references to/from string offsets

Warning: Array to string conversion in %s on line 8

Warning: Only the first byte will be assigned to the string offset in %s on line 8

Warning: Only the first byte will be assigned to the string offset in %s on line 11
string(4) "   x"
string(1) "a"
string(5) "aallo"
