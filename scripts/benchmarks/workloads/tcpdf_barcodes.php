<?php
require 'tcpdf/tcpdf_barcodes_2d.php';

mt_srand(1);
foreach (['DATAMATRIX', 'PDF417', 'QRCODE,M'] as $kind) {
    echo md5((new TCPDF2DBarcode(str_repeat('Parcel 0815/xy ', 4), $kind))->getBarcodeSVGcode()), "\n";
}
