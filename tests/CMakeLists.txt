# Gives a test's target the library, strict warnings and the library's floating-point flags.
function(tsh_test_target target)
    tsh_strict_c(${target})
    target_compile_options(${target} PRIVATE ${float_flags})
    target_compile_definitions(${target} PRIVATE TSH_WIDEST_LANES=${widest_lanes}
                               TSH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_include_directories(${target} SYSTEM PRIVATE ${TSH_STB_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE tileshade::tileshade)
endfunction()

# support/ needs no cmocka, and serves every test and tool. programs/ has the tests' own effects.
file(GLOB support CONFIGURE_DEPENDS support/*.c)
file(GLOB programs CONFIGURE_DEPENDS programs/*.c)
add_library(test_support STATIC ${support})
tsh_add_programs(test_support ${programs})
tsh_test_target(test_support)

if(NOT CMAKE_CROSSCOMPILING)
    tsh_find_cmocka()

    # Each unit/*_test.c is a cmocka program. The other files there are helpers that all may use.
    file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
    file(GLOB_RECURSE helpers CONFIGURE_DEPENDS unit/*.c)
    list(FILTER helpers EXCLUDE REGEX "_test\\.c$")
    add_library(unit_helpers STATIC ${helpers})
    tsh_test_target(unit_helpers)
    target_include_directories(unit_helpers PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(unit_helpers PUBLIC test_support tileshade_cmocka)
    foreach(file IN LISTS unit_tests)
        get_filename_component(name ${file} NAME_WE)
        add_executable(${name} ${file})
        tsh_test_target(${name})
        target_link_libraries(${name} PRIVATE unit_helpers)
        add_test(NAME ${name} COMMAND ${name})
    endforeach()
endif()

# Each fuzz/*_fuzz.c is a libFuzzer target. Without TSH_FUZZ they are only compiled.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzz.c)
foreach(file IN LISTS fuzzers)
    get_filename_component(name ${file} NAME_WE)
    if(TSH_FUZZ)
        add_executable(${name} ${file})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT ${file})
    endif()
    tsh_test_target(${name})
    target_link_libraries(${name} PRIVATE test_support)
endforeach()

add_subdirectory(golden EXCLUDE_FROM_ALL)
add_subdirectory(player EXCLUDE_FROM_ALL)
