--TEST--
Values that contain themselves
--FILE--
<?php
$a = [1]; $a[] = &$a; var_dump($a); print_r($a); var_export($a); echo count($a, COUNT_RECURSIVE); var_dump(json_encode($a));
$o = new stdClass; $o->o = $o; $p = new stdClass; $p->o = $p; var_dump($o, $o == $o); print_r($o);
try { var_dump($o == $p); } catch (Error $e) { echo $e->getMessage(), "\n"; }
$b = [1]; $b[] = &$b;
try { var_dump($a === $b); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { define('R', $a); } catch (Error $e) { echo $e->getMessage(), "\n"; }
$x = 1; define('C', [&$x]); $x++; var_dump(C);
--EXPECTF--
array(2) {
  [0]=>
  int(1)
  [1]=>
  *RECURSION*
}
Array
(
    [0] => 1
    [1] => Array
 *RECURSION*
)

Warning: var_export does not handle circular references in %s on line 2
array (
  0 => 1,
  1 => NULL,
)
Warning: count(): Recursion detected in %s on line 2
2bool(false)
object(stdClass)#1 (1) {
  ["o"]=>
  *RECURSION*
}
bool(true)
stdClass Object
(
    [o] => stdClass Object
 *RECURSION*
)
Nesting level too deep - recursive dependency?
Nesting level too deep - recursive dependency?
define(): Argument #2 ($value) cannot be a recursive array
array(1) {
  [0]=>
  int(1)
}
