--TEST--
__call and __callStatic
--FILE--
<?php
class Proxy { function __call($n, $a) { echo "call $n ", json_encode($a), "\n"; if ($n == 'fail') throw new Exception; } static function __callStatic($n, $a) { echo "static $n ", static::class, "\n"; }
  private function hidden() {} private static function quiet() {}
  function inside() { self::a(); static::b(); Proxy::c(); call_user_func('Proxy::d'); call_user_func(['Proxy', 'e']); } static function outside() { self::h(); } }
class Heir extends Proxy { function up() { parent::i(); } }
$p = new Heir; $p->hidden(1); Heir::quiet(); $p->inside(); Heir::outside(); $p->up(); $p::j(); $p->{"a b"}(); array_map([$p, 'k'], [1]); $p->quiet(); Heir::hidden();
try { $p->fail(1, [2]); } catch (Exception $e) { echo $e->getTraceAsString(), "\n"; }
try { Proxy::__construct(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
var_dump(is_callable([$p, 'x']), is_callable('Heir::x'), method_exists($p, 'x'));
--EXPECTF--
call hidden [1]
static quiet Heir
call a []
call b []
call c []
call d []
call e []
static h Heir
call i []
static j Heir
call a b []
call k [1]
call quiet []
static hidden Heir
call fail [1,[2]]
#0 %s(7): Proxy->__call('fail', Array)
#1 {main}
Cannot call constructor
bool(true)
bool(true)
bool(false)
