# Script: writes FILES to OUTPUT as {"name", "text"} initialisers, named from FOLDER on.
set(initialisers "")
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name "${FOLDER}" "${file}")
  file(READ "${file}" text)
  string(APPEND initialisers "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${initialisers}")
