--TEST--
Traces that make closures, clone, pass surplus arguments and return static
--FILE--
<?php
class Bare {}
class Base {
    public array $tags = [];
    public function same(object $other): static { return $other; }
    public function tagged(int|string ...$tags): static {
        $copy = clone $this;
        $copy->tags = $tags;
        return $copy;
    }
    public function adder(int $step, int &$total): callable {
        return function () use ($step, &$total) { $total += $step + count($this->tags); };
    }
}
class Child extends Base {}
function surplus($first) { return func_num_args() + func_get_args()[2]; }
function run(callable $work) { $work(); }

$total = 0;
for ($i = 0; $i < 200; $i++) {
    $object = $i < 150 ? new Base() : new Child();
    try {
        $object = $object->same($i % 60 === 59 ? new Base() : $object);
    } catch (TypeError $error) {
        echo $i, ' ', $error->getMessage(), "\n";
    }
    $tagged = $i % 70 === 69 ? $object->tagged() : $object->tagged("tag $i", $i === 160 ? 2.0 : $i);
    run($tagged->adder($i, $total));
    $total += surplus(new Bare(), "a$i", $i) + ($tagged->tags === [] ? 1000 : 0);
    if ($i === 160) var_dump($tagged->tags[1]);
}
var_dump($total, new Bare());
--EXPECT--
int(2)
179 Base::same(): Return value must be of type Child, Base returned
int(42796)
object(Bare)#2 (0) {
}
