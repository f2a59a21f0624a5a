--TEST--
The link of a finally block that has come back is no wrong exit
--FILE--
<?php
function f() {
}

function g() {
    $a = true;
    f();
    $b = 0;
    try {
        $c = 0;
        while ($c < 100) {
            try {
            } finally {
                if ($b) {
                    return;
                }
            }
            $a += 0;
            $c++;
        }
    } finally {
    }
}

for ($i = 0; $i < 2; $i++) {
    $d = g();
}
var_dump($d);
--EXPECT--
NULL
