<?php
require 'Symfony/Component/CssSelector/autoload.php';

for ($round = 1; $round < 150; $round++) {
    echo (new Symfony\Component\CssSelector\CssSelectorConverter())->toXPath("ul.c$round > li:nth-child({$round}n-3), a[b^='c']:not(.d)"), "\n";
}
