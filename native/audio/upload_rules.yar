// What no audio file has reason to carry. Each rule fixes at least 56 bits, so that it meets 50 MB of random bytes
// less than once in a billion files. Every string has four telling bytes in a row for YARA to search by, never the
// 00, 7F, 80 or FF of silence, and conditions ask only whether it occurs, so that fast mode stops at its first match.

// In hex, or virus scanners would quarantine this file.
rule eicar_test_file {
  strings:
    $ = { 58 35 4F 21 50 25 40 41 50 5B 34 5C 50 5A 58 35 34 28 50 5E 29 37 43 43 29 37 7D 24 45 49 43 41 52 2D
          53 54 41 4E 44 41 52 44 2D 41 4E 54 49 56 49 52 55 53 2D 54 45 53 54 2D 46 49 4C 45 21 24 48 2B 48 2A }
  condition:
    all of them
}

rule executable {
  strings:
    // Magic, class, byte order, version. Then, past the padding, the file's type and the version again.
    $elf_little = { 7F 45 4C 46 (01 | 02) 01 01 [9] (01 | 02 | 03) 00 [2] 01 00 00 00 }
    $elf_big = { 7F 45 4C 46 (01 | 02) 02 01 [9] 00 (01 | 02 | 03) [2] 00 00 00 01 }
    // Signature, machine, number of sections, and the size and magic of the optional header.
    $pe = { 50 45 00 00 (4C 01 | 64 86 | 64 AA | C0 01 | C4 01) ?? 00 [12] ?? 0? [2] 0B (01 | 02) }
    // Magic, processor, subtype, file type.
    $mach_o_32 = { CE FA ED FE (07 | 0C) 00 00 00 ?? 00 00 ?? 0? 00 00 00 }
    $mach_o_64 = { CF FA ED FE (07 | 0C) 00 00 01 ?? 00 00 ?? 0? 00 00 00 }
    // The container of Windows installers and of Office macros: magic, then version and byte order.
    $compound_file = { D0 CF 11 E0 A1 B1 1A E1 [18] (03 | 04) 00 FE FF }
  condition:
    any of them
}

rule zip_archive {
  strings:
    $entry = { 50 4B 03 04 [5] 00 }
    $directory = { 50 4B 01 02 [7] 00 }
    $end = { 50 4B 05 06 (00 00 00 00 | FF FF FF FF) }
  condition:
    all of them
}

rule archive {
  strings:
    $rar_4 = { 52 61 72 21 1A 07 00 [2] 73 }
    $rar_5 = { 52 61 72 21 1A 07 01 00 }
    // Magic, version, and the high bytes of the index's offset.
    $seven_zip = { 37 7A BC AF 27 1C 00 0? [9] 00 00 00 }
    $cabinet = { 4D 53 43 46 00 00 00 00 [16] 03 01 }
    $tar = { 00 75 73 74 61 72 (00 30 30 | 20 20 00) }
    // Magic, then each kind of check with its CRC.
    $xz = { FD 37 7A 58 5A 00 00 (00 FF 12 D9 41 | 01 69 22 DE 36 | 04 E6 D6 B4 46 | 0A E1 FB 0C A1) }
    $bzip2 = { 42 5A 68 3? 31 41 59 26 53 59 }
    // gzip's magic is short, so it counts only with an empty time stamp or with a file name.
    $gzip_bare = { 1F 8B 08 00 00 00 00 00 (00 | 02 | 04) (03 | 0A | 0B | 13 | FF) }
    $gzip_named = /\x1f\x8b\x08\x08.{4}[\x00\x02\x04][\x00\x03\x0b\xff][ -~]{1,100}\.[a-zA-Z0-9]{1,4}\x00/s
  condition:
    any of them
}

// A title or a comment may name any of these languages, so each string needs the syntax around the name.
rule script {
  strings:
    $shebang = /#! ?(\/usr(\/local)?)?\/bin\/(env (-S )?)?[a-z][a-z0-9.]{1,15}( -[a-zA-Z]{1,8}){0,3} ?\r?\n[\t\r\n -~]{4}/
    $php = /<\?php\s{1,40}(\$[a-z_]|@?[a-z_][a-z0-9_]{1,40} ?\(|\/[\/*]|(echo|include|require)[ _])[\t\r\n -~]{4}/ nocase
    $html_opening = /<script[\s>]/ nocase
    $html_closing = "</script>" nocase
    $batch = /@echo off\r?\n[\t\r\n -~]{4}/ nocase
    $powershell = /powershell(\.exe)?( -[a-z]{1,16}( [a-z]{1,12})?){0,6} -e(nc|ncodedcommand)? [a-z0-9+\/]{24}/ nocase
    $windows_script_host = /Object ?\( ?["']WScript\.Shell["']/ nocase
  condition:
    all of ($html_*) or any of ($shebang, $php, $batch, $powershell, $windows_script_host)
}
