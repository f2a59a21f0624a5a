--TEST--
A closure has no properties
--FILE--
<?php
$f = function ($a, &$b) { $b = $a; return func_get_args(); };
var_dump($f->a, isset($f->a), property_exists($f, 'a'), empty($f->a));
try { $f->a = 1; } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { $f->a[] = 1; } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { unset($f->a); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { new Closure; } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { echo $f; } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { serialize($f); } catch (Exception $e) { echo $e->getMessage(), "\n"; }
var_dump($f->__invoke(1, $out), $out, is_callable([$f, '__invoke']), count((array) $f), (int) $f, $f == clone $f);
foreach ($f as $x) echo "never";
--EXPECTF--
Warning: Undefined property: Closure::$a in %s on line 3
NULL
bool(false)
bool(false)
bool(true)
Cannot create dynamic property Closure::$a
Cannot create dynamic property Closure::$a
Instantiation of class Closure is not allowed
Object of class Closure could not be converted to string
Serialization of 'Closure' is not allowed

Warning: Object of class Closure could not be converted to int in %s on line 10
array(2) {
  [0]=>
  int(1)
  [1]=>
  int(1)
}
int(1)
bool(true)
int(1)
int(1)
bool(false)
