--TEST--
Class constants
--FILE--
<?php
interface Limits { const MAX = self::MIN + 10; const MIN = 1; }
class Range implements Limits { const LIST = [self::MIN => 'a', 'k' => [LATE]]; protected const GUARDED = 2; private const OWN = 3; const BAD = Gone::X; const NAME = self::class . __CLASS__; }
class Narrow extends Range { static function own() { return self::OWN; } static function guarded() { return static::GUARDED; } }
define('LATE', 4);
var_dump(Range::MAX, Range::LIST['k'][0], Narrow::guarded(), constant('Range::MIN'), defined('Range::OWN'), defined('Gone::X'), defined('Range::MAX'), Range::NAME, isset(Range::LIST[5]));
foreach ([fn() => Range::GUARDED, fn() => Narrow::own(), fn() => Range::BAD, fn() => new Range] as $try) {
  try { $try(); } catch (Error $e) { echo $e->getMessage(), " ", $e->getLine(), "\n", $e->getTraceAsString(), "\n"; }
}
--EXPECTF--
int(11)
int(4)
int(2)
int(1)
bool(false)
bool(false)
bool(true)
string(10) "RangeRange"
bool(false)
Cannot access protected constant Range::GUARDED 7
#0 %s(8): {closure:%s:7}()
#1 {main}
Undefined constant Narrow::OWN 4
#0 %s(7): Narrow::own()
#1 %s(8): {closure:%s:7}()
#2 {main}
Class "Gone" not found 3
#0 %s(7): [constant expression]()
#1 %s(8): {closure:%s:7}()
#2 {main}
Class "Gone" not found 3
#0 %s(7): [constant expression]()
#1 %s(8): {closure:%s:7}()
#2 {main}
