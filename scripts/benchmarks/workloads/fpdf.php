<?php
require 'fpdf.php';

$pdf = new FPDF();
$pdf->SetCompression(false);
$pdf->SetFont('Times', '', 11);
$pdf->AddPage();
for ($round = 1; $round < 80; $round++) {
    $pdf->MultiCell(40 + $round, 5, str_repeat("word $round ", 20), $round % 2);
}
echo md5(preg_replace('/D:\d+/', '', $pdf->Output('S'))), "\n";
