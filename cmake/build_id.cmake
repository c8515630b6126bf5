# Script: writes OUT, which defines services/platform/build_id.h, from VERSION and the files in SOURCES.
set(all "")
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} hash)
  string(APPEND all ${hash})
endforeach()
string(SHA256 hash "${all}")
string(SUBSTRING ${hash} 0 12 hash)
file(WRITE ${OUT} "#include \"services/platform/build_id.h\"
const std::string_view stride::kVersion = \"${VERSION}\";
const std::string_view stride::kBuildId = \"${VERSION}+${hash}\";
")
