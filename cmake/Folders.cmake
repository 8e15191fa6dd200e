# One library for each folder. Its include path holds a link to the folder and nothing else, so it
# sees only its own headers and those of what it USES, directly or through them.
function(corella_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  foreach(used IN LISTS ARG_USES)
    if(used MATCHES "^corella::" AND NOT TARGET ${used})
      message(FATAL_ERROR "${name}/ cannot use ${used}: dependencies run one way.")
    endif()
  endforeach()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(headers ${PROJECT_BINARY_DIR}/include/${folder})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${folder} SYMBOLIC)

  add_library(corella_${name} STATIC ${ARG_SOURCES})
  add_library(corella::${name} ALIAS corella_${name})
  target_include_directories(corella_${name} PUBLIC ${headers})
  target_link_libraries(corella_${name} PUBLIC ${ARG_USES})
endfunction()

add_custom_target(generated_headers)

# Lets a library include `output`, which holds the text of the files that follow, and their names
# within `folder`.
function(corella_embed name output folder)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake)
  add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${ARGN}" -DFOLDER=${folder} -DOUTPUT=${output} -P ${script})
  add_custom_target(embed_${name} DEPENDS ${output})
  add_dependencies(corella_${name} embed_${name})
  add_dependencies(generated_headers embed_${name})
  target_include_directories(corella_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
