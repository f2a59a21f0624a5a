--TEST--
Short branches that become selects, as their operands overflow and change type
--FILE--
<?php // offtrace: hot_loop=2 hot_side_exit=1 hot_branch=3
function choices(array $inputs) {
    $log = [];
    $low = 0.5;
    $odd = 0;
    foreach ($inputs as $i => $n) {
        $next = $n % 2 === 0 ? $n >> 1 : 3 * $n + 1;  // the arm that is not taken may overflow
        $x = $i % 5 === 4 ? NAN : $i / 7 - 1.5;
        if ($x < $low) $low = $x - 0.25;
        if ($x != $x) $odd++;
        if ($i & 1) {
            $spare = $odd;
            $odd = $spare ^ 5;
        }
        $both = $i > 3 && $n < 9;
        if ($i === 30) $spare = "a string, which the arm has to let go of $i";
        if ($i > 26) $log[] = [$next, $low, $odd, $both, min($x, $low), max($x, $low), max($low, $x)];
    }
    return $log;
}
foreach (choices([...range(-9, 20), PHP_INT_MAX - 1, PHP_INT_MAX, 7, PHP_INT_MIN, 8]) as $row) {
    echo serialize($row), "\n";
}
--EXPECT--
a:7:{i:0;i:9;i:1;d:-1.75;i:2;i:13;i:3;b:0;i:4;d:-1.75;i:5;d:2.357142857142857;i:6;d:2.357142857142857;}
a:7:{i:0;i:58;i:1;d:-1.75;i:2;i:13;i:3;b:0;i:4;d:-1.75;i:5;d:2.5;i:6;d:2.5;}
a:7:{i:0;i:10;i:1;d:-1.75;i:2;i:11;i:3;b:0;i:4;d:-1.75;i:5;d:-1.75;i:6;d:NAN;}
a:7:{i:0;i:4611686018427387903;i:1;d:-1.75;i:2;i:11;i:3;b:0;i:4;d:-1.75;i:5;d:2.7857142857142856;i:6;d:2.7857142857142856;}
a:7:{i:0;d:2.7670116110564327E+19;i:1;d:-1.75;i:2;i:14;i:3;b:0;i:4;d:-1.75;i:5;d:2.928571428571429;i:6;d:2.928571428571429;}
a:7:{i:0;i:22;i:1;d:-1.75;i:2;i:14;i:3;b:1;i:4;d:-1.75;i:5;d:3.071428571428571;i:6;d:3.071428571428571;}
a:7:{i:0;i:-4611686018427387904;i:1;d:-1.75;i:2;i:11;i:3;b:1;i:4;d:-1.75;i:5;d:3.2142857142857144;i:6;d:3.2142857142857144;}
a:7:{i:0;i:4;i:1;d:-1.75;i:2;i:12;i:3;b:1;i:4;d:-1.75;i:5;d:-1.75;i:6;d:NAN;}
