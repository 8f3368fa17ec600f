// Harmless files of the kinds that the upload scan refuses.
import { readFileSync } from 'node:fs';
import { crc32, gzipSync } from 'node:zlib';
import { Header } from 'tar';

/** In pieces, or virus scanners would quarantine this file. */
export const EICAR = Buffer.from(
  ['X5O!P%@AP[4\\PZX54(P^)7CC)7}$EICAR', 'STANDARD', 'ANTIVIRUS-TEST-FILE!$H+H*'].join('-'),
);

const NOTE = Buffer.from('Nothing to see here.\n');

/** Zeros, but for the given strings and 32-bit little-endian numbers at their offsets. */
function laidOut(size, fields) {
  const bytes = Buffer.alloc(size);
  for (const [offset, value] of Object.entries(fields)) {
    if (typeof value === 'string') bytes.write(value, Number(offset), 'latin1');
    else bytes.writeUInt32LE(value, Number(offset));
  }
  return bytes;
}

/** A ZIP archive of one stored file, named "a". */
export function zipOf(content) {
  const [sum, size] = [crc32(content), content.length];
  return Buffer.concat([
    laidOut(31, { 0: 'PK\x03\x04\x0a', 14: sum, 18: size, 22: size, 26: 1, 30: 'a' }),
    content,
    laidOut(47, { 0: 'PK\x01\x02\x0a\x03\x0a', 16: sum, 20: size, 24: size, 28: 1, 46: 'a' }),
    laidOut(22, { 0: 'PK\x05\x06', 8: '\x01\0\x01', 12: 47, 16: 31 + size }),
  ]);
}

function tarOf(content) {
  const bytes = Buffer.alloc(2048);
  new Header({ path: 'note.txt', type: 'File', mode: 0o400, size: content.length }).encode(bytes);
  content.copy(bytes, 512);
  return bytes;
}

const namedGzip = laidOut(19, { 0: '\x1f\x8b\x08\x08', 4: 1_700_000_000, 9: '\x03note.txt' });

/** By the rule that each must match. Where no tool is at hand to make a whole file, it is the header alone. */
export const PAYLOADS = {
  eicar_test_file: { EICAR },
  executable: {
    'an ELF program': readFileSync('/bin/true'),
    'a big-endian ELF header': laidOut(64, { 0: '\x7fELF\x02\x02\x01', 16: '\0\x02\0\x16\0\0\0\x01' }),
    'a PE header': laidOut(512, { 0: 'MZ', 60: 128, 128: 'PE\0\0\x64\x86\x01', 148: '\xf0\0\x22\0\x0b\x02' }),
    'a 32-bit Mach-O header': laidOut(28, { 0: 0xfeedface, 4: 7, 8: 3, 12: 2 }),
    'a 64-bit Mach-O header': laidOut(32, { 0: 0xfeedfacf, 4: 0x0100000c, 12: 2 }),
    'an MSI header': laidOut(512, { 0: '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1', 24: '\x3e\0\x03\0\xfe\xff' }),
  },
  zip_archive: { 'a ZIP archive': zipOf(NOTE) },
  archive: {
    'a tar archive': tarOf(NOTE),
    'a gzip stream': gzipSync(NOTE),
    'a gzip file with a name': Buffer.concat([namedGzip, gzipSync(NOTE).subarray(10)]),
    'a RAR 4 header': laidOut(20, { 0: 'Rar!\x1a\x07\0\xcf\x90\x73\0\0\x0d' }),
    'a RAR 5 header': laidOut(20, { 0: 'Rar!\x1a\x07\x01' }),
    'a 7z header': laidOut(32, { 0: '7z\xbc\xaf\x27\x1c\0\x04', 8: 0x12345678, 12: 25, 20: 90 }),
    'a cabinet header': laidOut(36, { 0: 'MSCF', 8: 100, 16: 44, 24: '\x03\x01' }),
    'an xz header': laidOut(12, { 0: '\xfd7zXZ\0\0\x04', 8: crc32(Buffer.from([0, 4])) }),
    'a bzip2 header': Buffer.from('BZh91AY&SY'),
  },
  script: {
    'a shell script': Buffer.from('#!/bin/sh -e\nexit 0\n'),
    'a Python script': Buffer.from('#!/usr/bin/env python3\r\npass\r\n'),
    PHP: Buffer.from('<?php exit(0); ?>'),
    'a script element': Buffer.from('<SCRIPT type="module">void 0</SCRIPT>'),
    'a batch file': Buffer.from('@ECHO OFF\r\nexit\r\n'),
    PowerShell: Buffer.from(
      `powershell.exe -NoProfile -w hidden -enc ${Buffer.from('exit 0 # done', 'utf16le').toString('base64')}`,
    ),
    VBScript: Buffer.from('Set shell = CreateObject("WScript.Shell")'),
  },
};
