--TEST--
Traits
--FILE--
<?php
trait Counts { static $made = 0; public $n = 1; static function make() { static $calls = 0; self::$made++; return static::class . __CLASS__ . __TRAIT__ . __METHOD__ . ++$calls; } abstract function size(); function name() { return __FUNCTION__; } }
trait Loud { use Counts; function name() { return 'loud' . parent::name(); } public $cls = __CLASS__; }
class Root { public $first = 0; function name() { return 'root'; } function size() { return 1; } }
class Left extends Root { use Counts { name as protected hidden; make as build; } public $own = 2; }
class Right extends Root { use Loud; } class Below extends Right {}
echo Left::make(), Left::build(), Right::make(), Below::make(), Left::$made, Below::$made, (new Left)->name(), (new Right)->name(), "\n";
var_dump(new Left, new Right);
try { (new Left)->hidden(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
LeftLeftCountsCounts::make1LeftLeftCountsCounts::make1RightRightCountsCounts::make1BelowRightCountsCounts::make222nameloudroot
object(Left)#1 (3) {
  ["first"]=>
  int(0)
  ["own"]=>
  int(2)
  ["n"]=>
  int(1)
}
object(Right)#2 (3) {
  ["first"]=>
  int(0)
  ["cls"]=>
  string(5) "Right"
  ["n"]=>
  int(1)
}
Call to protected method Left::hidden() from global scope
