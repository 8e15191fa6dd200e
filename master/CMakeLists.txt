corella_library(master
  SOURCES announcements.cpp backoff.cpp earnings.cpp master.cpp status.cpp
          pools/policy.cpp pools/pools.cpp pools/session.cpp
          rig/card_order.cpp rig/device_selection.cpp rig/rig.cpp rig/worker_host.cpp
          shares/account.cpp shares/accounts.cpp shares/job_book.cpp shares/journal.cpp
          shares/ledger.cpp shares/productivity.cpp
  USES corella::comms corella::sensors)
