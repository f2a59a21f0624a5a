--TEST--
A stack that gets shared, joined, emptied and iterated over
--FILE--
<?php
$stack = [];
$kept = [];
$text = '';
for ($i = 0; $i < 200; $i++) {
    array_push($stack, "item $i");
    $top = $stack[count($stack) - 1];
    if ($i === 150) $kept = $stack;
    if ($i === 160) next($stack);
    if ($i === 170) $joined = &$stack[count($stack) - 1];
    if ($i === 180) $stack = [];
    if ($i % 4) $popped = array_pop($stack);
    if ($i > 148 && $i % 5 < 2) $text .= "$top/$popped/" . key($stack) . '/' . count($stack) . "\n";
}
echo $text, count($kept), "\n";
$list = range(1, 300);
$visits = 0;
foreach ($list as &$element) {
    array_pop($list);
    $visits++;
}
var_dump($visits, count($list));
--EXPECT--
item 150/item 150/0/38
item 151/item 151/0/38
item 155/item 155/0/39
item 156/item 155/0/40
item 160/item 159/1/41
item 161/item 161/0/41
item 165/item 165/0/42
item 166/item 166/0/42
item 170/item 170/0/43
item 171/item 171/0/43
item 175/item 175/0/44
item 176/item 175/0/45
item 180/item 179//0
item 181/item 181//0
item 185/item 185/0/1
item 186/item 186/0/1
item 190/item 190/0/2
item 191/item 191/0/2
item 195/item 195/0/3
item 196/item 195/0/4
39
int(150)
int(150)
