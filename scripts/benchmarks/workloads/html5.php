<?php
require 'Masterminds/HTML5/autoload.php';

$html = new Masterminds\HTML5();
for ($round = 0; $round < 100; $round++) {
    echo $html->saveHTML($html->loadHTML("<p id=p$round>a &amp; <b>b<i>c</b></i><table><tr><td>&#$round;</table><svg><g/></svg>"));
}
