# Bundles the pages' script and style, with the libraries that package.json pins.
find_program(NPM npm REQUIRED)
set(out ${PROJECT_BINARY_DIR}/share/stride/web)
file(GLOB sources CONFIGURE_DEPENDS *.ts *.css)
add_custom_command(OUTPUT installed
  COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/package.json .
  COMMAND ${NPM} install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch installed
  DEPENDS package.json COMMENT "Fetching the pages' libraries" VERBATIM)
add_custom_command(OUTPUT ${out}/page.js ${out}/page.css
  COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${CMAKE_CURRENT_BINARY_DIR}/node_modules
          node_modules/.bin/esbuild ${CMAKE_CURRENT_SOURCE_DIR}/page.ts --bundle --minify --log-level=warning --outdir=${out}
  DEPENDS installed ${sources} COMMENT "Bundling the pages" VERBATIM)
add_custom_target(stride_web DEPENDS ${out}/page.js)
install(DIRECTORY ${out} DESTINATION share/stride COMPONENT stride)
