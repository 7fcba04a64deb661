#pragma once

#include <optional>

#include "level_zero_driver/engine.h"

namespace hipspire::strict {

struct List : Object {
  List(std::shared_ptr<Object> context, ze_device_handle_t device, uint32_t group)
      : Object("command list", std::move(context)), device(device), group(group) {}

  ze_device_handle_t device;
  uint32_t group;
  std::optional<Engine> engine;  ///< only an immediate list has one
  bool inOrder = false;
  bool synchronous = false;
  std::vector<Command> recorded;
  bool closed = false;
};

/// The arguments in which every zeCommandListAppend... function ends.
struct Dependencies {
  ze_event_handle_t signal;
  uint32_t waitCount;
  ze_event_handle_t* waits;
};

void append(ze_command_list_handle_t handle, Command command, Dependencies dependencies);

/// Fills in the functions of commands.cpp.
void addCommands(ze_command_list_dditable_t* table);

}  // namespace hipspire::strict
