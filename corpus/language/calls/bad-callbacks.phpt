--TEST--
Why a callback is not valid
--FILE--
<?php
abstract class Shape { private function hidden() {} protected static function guarded() {} function plain() {} abstract static function unfinished(); }
class Dot extends Shape { static function unfinished() {} }
foreach (['', 'nothing', '::', 'Dot::', '::plain', 'Gone::f', 'Dot::gone', 'Dot::plain', 'Dot::guarded', 'Shape::unfinished', [new Dot, 'hidden'], ['Dot', 'hidden'], [new Dot, 'gone'], [], [1, 2], ['Dot', 2], [1, 'f'], ['a' => 1, 'b' => 2], [1, 2, 3], 'self::f', ['parent', 'f'], ['static', 'f'], null, new Dot, ['', '']] as $callback) {
  try { array_map($callback ?? 1, []); } catch (Error $e) { echo $e->getMessage(), "\n"; }
  try { $callback(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
array_map(): Argument #1 ($callback) must be a valid callback or null, function "" not found or invalid function name
Call to undefined function ()
array_map(): Argument #1 ($callback) must be a valid callback or null, function "nothing" not found or invalid function name
Call to undefined function nothing()
array_map(): Argument #1 ($callback) must be a valid callback or null, invalid function name
Class "" not found
array_map(): Argument #1 ($callback) must be a valid callback or null, class Dot does not have a method ""
Call to undefined method Dot::()
array_map(): Argument #1 ($callback) must be a valid callback or null, invalid function name
Class "" not found
array_map(): Argument #1 ($callback) must be a valid callback or null, class "Gone" not found
Class "Gone" not found
array_map(): Argument #1 ($callback) must be a valid callback or null, class Dot does not have a method "gone"
Call to undefined method Dot::gone()
array_map(): Argument #1 ($callback) must be a valid callback or null, non-static method Dot::plain() cannot be called statically
Non-static method Shape::plain() cannot be called statically
array_map(): Argument #1 ($callback) must be a valid callback or null, cannot access protected method Dot::guarded()
Call to protected method Shape::guarded() from global scope
array_map(): Argument #1 ($callback) must be a valid callback or null, cannot call abstract method Shape::unfinished()
Cannot call abstract method Shape::unfinished()
array_map(): Argument #1 ($callback) must be a valid callback or null, cannot access private method Dot::hidden()
Call to private method Shape::hidden() from global scope
array_map(): Argument #1 ($callback) must be a valid callback or null, non-static method Dot::hidden() cannot be called statically
Call to private method Shape::hidden() from global scope
array_map(): Argument #1 ($callback) must be a valid callback or null, class Dot does not have a method "gone"
Call to undefined method Dot::gone()
array_map(): Argument #1 ($callback) must be a valid callback or null, array callback must have exactly two members
Array callback must have exactly two elements
array_map(): Argument #1 ($callback) must be a valid callback or null, first array member is not a valid class name or object
First array member is not a valid class name or object
array_map(): Argument #1 ($callback) must be a valid callback or null, second array member is not a valid method
Second array member is not a valid method
array_map(): Argument #1 ($callback) must be a valid callback or null, first array member is not a valid class name or object
First array member is not a valid class name or object
array_map(): Argument #1 ($callback) must be a valid callback or null, array callback has to contain indices 0 and 1
Array callback has to contain indices 0 and 1
array_map(): Argument #1 ($callback) must be a valid callback or null, array callback must have exactly two members
Array callback must have exactly two elements
array_map(): Argument #1 ($callback) must be a valid callback or null, cannot access "self" when no class scope is active
Class "self" not found
array_map(): Argument #1 ($callback) must be a valid callback or null, cannot access "parent" when no class scope is active
Class "parent" not found
array_map(): Argument #1 ($callback) must be a valid callback or null, cannot access "static" when no class scope is active
Class "static" not found
array_map(): Argument #1 ($callback) must be a valid callback or null, no array or string given
Value of type null is not callable
array_map(): Argument #1 ($callback) must be a valid callback or null, no array or string given
Object of type Dot is not callable
array_map(): Argument #1 ($callback) must be a valid callback or null, class "" not found
Class "" not found
