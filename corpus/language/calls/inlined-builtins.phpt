--TEST--
Builtins that PHP compiles to instructions leave no frame
--FILE--
<?php
foreach ([fn() => strlen([]), fn() => count(1), fn() => sizeof(null), fn() => get_class(1), fn() => array_key_exists([], []), fn() => array_key_exists(1, 1), fn() => strval(new stdClass), fn() => strlen(), fn() => count(1, 1), fn() => strtoupper([]), fn() => get_called_class(), fn() => min(1)] as $call) {
  try { $call(); } catch (Error $e) { echo $e->getMessage(), "\n", $e->getTraceAsString(), "\n"; }
}
--EXPECTF--
strlen(): Argument #1 ($string) must be of type string, array given
#0 %s(3): {closure:%s:2}()
#1 {main}
count(): Argument #1 ($value) must be of type Countable|array, int given
#0 %s(3): {closure:%s:2}()
#1 {main}
sizeof(): Argument #1 ($value) must be of type Countable|array, null given
#0 %s(3): {closure:%s:2}()
#1 {main}
get_class(): Argument #1 ($object) must be of type object, int given
#0 %s(3): {closure:%s:2}()
#1 {main}
Cannot access offset of type array on array
#0 %s(3): {closure:%s:2}()
#1 {main}
array_key_exists(): Argument #2 ($array) must be of type array, int given
#0 %s(3): {closure:%s:2}()
#1 {main}
Object of class stdClass could not be converted to string
#0 %s(3): {closure:%s:2}()
#1 {main}
strlen() expects exactly 1 argument, 0 given
#0 %s(2): strlen()
#1 %s(3): {closure:%s:2}()
#2 {main}
count(): Argument #1 ($value) must be of type Countable|array, int given
#0 %s(2): count(1, 1)
#1 %s(3): {closure:%s:2}()
#2 {main}
strtoupper(): Argument #1 ($string) must be of type string, array given
#0 %s(2): strtoupper(Array)
#1 %s(3): {closure:%s:2}()
#2 {main}
get_called_class() must be called from within a class
#0 %s(3): {closure:%s:2}()
#1 {main}
min(): Argument #1 ($value) must be of type array, int given
#0 %s(2): min(1)
#1 %s(3): {closure:%s:2}()
#2 {main}
