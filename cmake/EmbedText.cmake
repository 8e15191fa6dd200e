# Script: writes FILES to OUTPUT as {"name", "text"} initialisers.
set(initialisers "")
foreach(file IN LISTS FILES)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}" text)
  string(APPEND initialisers "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${initialisers}")
