// Events and their pools.

#include "level_zero_driver/driver.h"

namespace hipspire::strict {
namespace {

struct Pool : Object {
  Pool(std::shared_ptr<Object> context, const ze_event_pool_desc_t& descriptor)
      : Object("event pool", std::move(context)),
        hostVisible((descriptor.flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE) != 0),
        taken(descriptor.count) {}
  bool hostVisible;
  std::vector<bool> taken;
};

Pool& poolOf(const Event& event) { return static_cast<Pool&>(*event.parent); }

std::shared_ptr<Event> findForHost(ze_event_handle_t handle) {
  auto event = find<Event>(handle);
  require(poolOf(*event).hostVisible, "the host uses an event of a pool that it cannot see");
  return event;
}

void createPool(ze_context_handle_t context, const ze_event_pool_desc_t* descriptor, uint32_t,
                ze_device_handle_t*, ze_event_pool_handle_t* pool) {
  publish(std::make_shared<Pool>(find<Context>(context), *descriptor), pool);
}

void createEvent(ze_event_pool_handle_t handle, const ze_event_desc_t* descriptor,
                 ze_event_handle_t* result) {
  const auto pool = find<Pool>(handle);
  require(descriptor->index < pool->taken.size() && !pool->taken[descriptor->index],
          "an event's index is taken, or outside its pool");
  pool->taken[descriptor->index] = true;
  auto event = std::make_shared<Event>(pool, descriptor->index);
  event->reachesHost = (descriptor->signal & ZE_EVENT_SCOPE_FLAG_HOST) != 0;
  publish(std::move(event), result);
}

void destroyEvent(ze_event_handle_t handle) {
  const auto event = find<Event>(handle);
  destroy<Event>(handle);
  poolOf(*event).taken[event->index] = false;
}

void signal(ze_event_handle_t handle) {
  findForHost(handle)->signalled = true;
  driver().changed.notify_all();
}

void reset(ze_event_handle_t handle) {
  const auto event = findForHost(handle);
  requireIdle(*event, "reset");
  event->signalled = false;
}

void synchronize(ze_event_handle_t handle, uint64_t nanoseconds) {
  const auto event = findForHost(handle);
  require(event->reachesHost,
          "the host waits for an event that leaves writes in the device's caches");
  await(nanoseconds, [&] { return event->signalled; });
}

void query(ze_event_handle_t handle) { synchronize(handle, 0); }

}  // namespace

TABLE(EventPool, event_pool) {
  REQUIRE_VERSION_1;
  ENTRY(EventPool, Create, createPool);
  ENTRY(EventPool, Destroy, destroy<Pool, ze_event_pool_handle_t>);
  return ZE_RESULT_SUCCESS;
}

TABLE(Event, event) {
  REQUIRE_VERSION_1;
  ENTRY(Event, Create, createEvent);
  ENTRY(Event, Destroy, destroyEvent);
  ENTRY(Event, HostSignal, signal);
  ENTRY(Event, HostReset, reset);
  ENTRY(Event, HostSynchronize, synchronize);
  ENTRY(Event, QueryStatus, query);
  return ZE_RESULT_SUCCESS;
}

}  // namespace hipspire::strict
