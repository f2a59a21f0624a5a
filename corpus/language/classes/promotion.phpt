--TEST--
Promoted constructor parameters
--FILE--
<?php
class Link { function __construct(public ?Link $next = null, protected int|float $weight = 1, public &$shared = null) { $weight = 0; } function next() { return $this->next; } }
$x = 1; $chain = new Link(new Link, "2", $x); $x++; var_dump($chain);
--EXPECT--
object(Link)#1 (3) {
  ["next"]=>
  object(Link)#2 (3) {
    ["next"]=>
    NULL
    ["weight":protected]=>
    int(1)
    ["shared"]=>
    NULL
  }
  ["weight":protected]=>
  int(2)
  ["shared"]=>
  &int(2)
}
