corella_library(comms
  SOURCES connection.cpp event_loop.cpp http_server.cpp json_line.cpp socks5.cpp stratum.cpp
          stratum_node.cpp tls.cpp worker_protocol.cpp
  USES corella::pow corella::config Boost::headers)
