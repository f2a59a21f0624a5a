--TEST--
Strings compared in the other order than they were loaded
--DESCRIPTION--
known-failure: fault argument-order
--FILE--
<?php
function matches(string $wanted, string $given) {
    $i = $same = 0;
    while (strlen($given) > 0 && $i++ < 200) {
        $same += (int) ($wanted === $given);
    }
    return $same;
}
var_dump(matches('left', 'right'));
--EXPECT--
int(0)
