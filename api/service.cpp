#include "api/service.hpp"

#include "platform/system.hpp"
#include "support/log.hpp"

namespace corella::api {

Service::Service(const Address& address, const MiningStatus& first, Controls controls)
    : controls_{std::move(controls)},
      server_{loop_, address, [this](const HttpRequest& request) {
                return request.is_post ? controls_.answer(request)
                                       : site_.get(request, Clock::now());
              }} {
  site_.update(first, Clock::now());
  thread_ = std::jthread{[this](const std::stop_token& stop) {
    platform::lower_priority_of_thread();  // a flood of requests yields to the mining
    const std::stop_callback on_stop{stop, [this] { loop_.stop(); }};
    while (!stop.stop_requested()) {
      try {
        loop_.run();
      } catch (const std::exception& error) {
        log::warning("The API failed to answer a request: {}", error.what());
      }
    }
  }};
}

void Service::publish(MiningStatus status) {
  loop_.post([this, status = std::move(status)] { site_.update(status, Clock::now()); });
}

}  // namespace corella::api
