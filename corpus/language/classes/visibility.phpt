--TEST--
Private and protected members across a family
--FILE--
<?php
class Top { private $own = 'top'; protected $shared = 'top'; private static $s = 'top'; private function who() { return 'top'; } protected function family() { return static::class; } protected static function stat() { return 1; }
  function peek($o) { return $o->own . $o->who() . self::$s; } function late() { return static::who(); } function lateStatic() { return static::$s; } function drop() { unset($this->own); $this->own = 'again'; } }
class Left extends Top { public $own = 'left'; protected $shared = 'left'; function who() { return 'left'; } protected function only() {} function sibling($o) { return $o->family() . $o->shared . Right::stat(); } }
class Right extends Top { protected $shared = 'right'; private static $s = 'right'; protected function family() { return 'R'; } function poke($o) { $o->only(); } function hidden() { return $this->own; } function write() { $this->own = 1; } function call() { return $this->who(); } function up() { return parent::who(); } }
foreach ([fn() => (new Top)->peek(new Left), fn() => (new Left)->late(), fn() => (new Right)->late(), fn() => (new Right)->lateStatic(), fn() => (new Left)->lateStatic(), fn() => (new Left)->sibling(new Right), fn() => (new Right)->poke(new Left), fn() => (new Right)->hidden(), fn() => (new Right)->call(), fn() => (new Right)->up(), fn() => Left::$s, fn() => (new Left)->shared, function () { $t = new Top; $t->own = 1; }, function () { $t = new Top; unset($t->own); }] as $f) {
  try { echo $f(), "\n"; } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
$r = new Right; $r->write(); $r->drop(); var_dump($r); print_r(new Left); var_export(new Left); echo json_encode(array_keys((array) new Left));
--EXPECTF--
toptoptop
left
top
Cannot access private property Right::$s
top
Rright1
Call to protected method Left::only() from scope Right

Warning: Undefined property: Right::$own in %s on line 5

Call to private method Top::who() from scope Right
Call to private method Top::who() from scope Right
Cannot access private property Left::$s
Cannot access protected property Left::$shared
Cannot access private property Top::$own
Cannot access private property Top::$own

Deprecated: Creation of dynamic property Right::$own is deprecated in %s on line 5
object(Right)#13 (3) {
  ["own":"Top":private]=>
  string(5) "again"
  ["shared":protected]=>
  string(5) "right"
  ["own"]=>
  int(1)
}
Left Object
(
    [own:Top:private] => top
    [shared:protected] => left
    [own] => left
)
\Left::__set_state(array(
   'own' => 'top',
   'shared' => 'left',
   'own' => 'left',
))["\u0000Top\u0000own","\u0000*\u0000shared","own"]
