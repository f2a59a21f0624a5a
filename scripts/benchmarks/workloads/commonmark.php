<?php
require 'League/CommonMark/autoload.php';

$converter = new League\CommonMark\GithubFlavoredMarkdownConverter();
for ($round = 0; $round < 100; $round++) {
    echo $converter->convert("## Part $round\n\n1. ~~a~~ _b_\n2. <https://c.test/$round>\n\n|d|e|\n|-|-|\n|1|2|");
}
