add_subdirectory(device_code)
add_subdirectory(hip_info)
add_subdirectory(replay)
