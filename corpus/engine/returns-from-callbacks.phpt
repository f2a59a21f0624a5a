--TEST--
Callbacks that return inside their traces, and then throw, recurse or are called directly
--FILE--
<?php
class Box { public function __construct(public int $size) {} }
$wrap = function (int $n) use (&$wrap) {
    if ($n === 350) throw new Exception("at $n");
    if ($n % 170 === 169) return array_map($wrap, [1, 2]);
    return $n % 50 === 49 ? "text $n" : new Box($n);
};
$boxes = array_map($wrap, range(0, 340));
try {
    array_map($wrap, range(340, 360));
} catch (Exception $exception) {
    echo $exception->getMessage(), ' in ', $exception->getTrace()[1]['function'], "\n";
}
for ($i = 0; $i < 200; $i++) $last = $wrap($i);
echo json_encode([$boxes[169], $boxes[299], $boxes[340], $last]), "\n";

$small = array_filter($boxes, fn($box) => $box instanceof Box && $box->size % 7 === 0);
usort($small, fn($left, $right) => $right->size % 10 <=> $left->size % 10);
echo array_reduce($small, fn($text, $box) => $text . $box->size % 10, ''), "\n";
var_dump(new Box(0));
--EXPECT--
at 350 in array_map
[[{"size":1},{"size":2}],"text 299",{"size":340},"text 199"]
999988888777776666655555444443333222221111100000
object(Box)#347 (1) {
  ["size"]=>
  int(0)
}
