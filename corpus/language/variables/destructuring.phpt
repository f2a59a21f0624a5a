--TEST--
Destructuring
--FILE--
<?php
[$a, [$b]] = "text"; [$c] = null; [$d] = 5; [$e, $f] = [1]; var_dump($a, $b, $c, $d, $f);
[1.5 => $a, true => $b, null => $c, "2" => $d] = [1 => 'one', '' => 'empty', 2 => 'two']; echo $a, $b, $c, $d, "\n";
$list = [1, [2, 3]]; [$x, [&$y, &$z, &$w]] = $list; $y++; var_dump($list);
foreach ([[1, [2]], [3, [4]]] as [$m, [$n]]) echo $m + $n; var_dump([$u, $v] = [5, 6]);
try { [$o] = new stdClass; } catch (Error $e) { echo $e->getMessage(), "\n"; }
$s = "abc";
try { [&$r] = $s; } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
Warning: Cannot use string as array in %s on line 2

Warning: Cannot use string as array in %s on line 2

Warning: Cannot use int as array in %s on line 2

Warning: Undefined array key 1 in %s on line 2
NULL
NULL
NULL
NULL
NULL

Deprecated: Implicit conversion from float 1.5 to int loses precision in %s on line 3

Deprecated: Using null as an array offset is deprecated, use an empty string instead in %s on line 3
oneoneemptytwo
array(2) {
  [0]=>
  int(1)
  [1]=>
  array(3) {
    [0]=>
    &int(3)
    [1]=>
    &int(3)
    [2]=>
    &NULL
  }
}
37array(2) {
  [0]=>
  int(5)
  [1]=>
  int(6)
}
Cannot use object of type stdClass as array
Cannot create references to/from string offsets
