--TEST--
Closures made from other callables
--FILE--
<?php
function twice(&$x) { static $calls = 0; $x *= 2; return ++$calls; }
class Tool { private $n = 4; private function secret() { return $this->n; } static function make() { return static::class; }
  function expose() { return Closure::fromCallable([$this, 'secret']); } function __invoke() { return 'invoked'; } }
class Saw extends Tool {}
$f = Closure::fromCallable('twice'); $v = 2; echo $f($v), twice($v), $f($v), $v, "\n";
echo (new Tool)->expose()(), Closure::fromCallable('Saw::make')(), Closure::fromCallable(new Tool)(), "\n";
foreach (['nothing', [new Tool, 'secret'], 'Tool::expose', 3] as $bad) {
  try { Closure::fromCallable($bad); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
12316
4Sawinvoked
Failed to create closure from callable: function "nothing" not found or invalid function name
Failed to create closure from callable: cannot access private method Tool::secret()
Failed to create closure from callable: non-static method Tool::expose() cannot be called statically
Failed to create closure from callable: no array or string given
