--TEST--
One property, call and type check that see several classes in turn
--FILE--
<?php
class Base {
    public $id = 'base';
    function show(Base $other): Base { echo $this->id, $other->name(), ' '; return $other; }
    function name() { return 'B'; }
}
class Left extends Base { public $id = 'left'; function name() { return 'L'; } }
class Right extends Base { public $id = 'right'; function name() { return 'R'; } }
class Stranger { public $first = 'first'; public $id = 'stranger'; function name() { return 'S'; } }
$objects = [new Base, new Left, new Right, new Stranger];
for ($round = 0; $round < 3; $round++) {
    foreach ($objects as $index => $object) {
        echo $object->id, $object->name(), $object instanceof Base ? '+' : '-';
        try {
            $objects[$round]->show($object);
        } catch (TypeError $e) {
            echo "refused\n";
        }
    }
}
--EXPECT--
baseB+baseB leftL+baseL rightR+baseR strangerS-refused
baseB+leftB leftL+leftL rightR+leftR strangerS-refused
baseB+rightB leftL+rightL rightR+rightR strangerS-refused
