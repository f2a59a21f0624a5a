--TEST--
Anonymous classes
--FILE--
<?php
interface Marker {} class Base { function __construct(public $given = 0) {} }
function make($n) { return new class($n) extends Base implements Marker { const C = 1; private $own = 2; function fail() { throw new Exception; } }; }
var_dump(make(1), get_class(make(1)) === get_class(make(2)), make(1) == make(1), new class {}, new class implements Marker {});
print_r(make(3));
try { make(1)->gone(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { make(1)->own; } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { make(1)->fail(); } catch (Exception $e) { echo $e->getTraceAsString(), "\n"; }
--EXPECTF--
object(Base@anonymous)#1 (2) {
  ["given"]=>
  int(1)
  ["own":"Base@anonymous":private]=>
  int(2)
}
bool(true)
bool(true)
object(class@anonymous)#3 (0) {
}
object(Marker@anonymous)#2 (0) {
}
Base@anonymous Object
(
    [given] => 3
    [own:Base@anonymous:private] => 2
)
Call to undefined method Base@anonymous::gone()
Cannot access private property Base@anonymous::$own
#0 %s(8): Base@anonymous->fail()
#1 {main}
