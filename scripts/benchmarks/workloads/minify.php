<?php
require 'MatthiasMullie/Minify/autoload.php';

for ($round = 0; $round < 60; $round++) {
    echo (new MatthiasMullie\Minify\CSS("a { margin: 0px $round.50em; color: #ffffff; /* c */ }"))->minify();
    echo (new MatthiasMullie\Minify\JS("var a = $round; // c\nwhile (true) { b['c'] = /d+/.test('e'); }"))->minify(), "\n";
}
