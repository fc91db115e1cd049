-- wrk script: deals requests from a deck, in order, and counts the wrong responses.
-- Each argument after "--" is a file that holds one raw HTTP request.
local deck, dealt, only = {}, 0, nil

function setup(thread) only = thread end

function init(files)
  wrong = 0
  for n, name in ipairs(files) do
    local file = io.open(name, "rb")
    deck[n] = file:read("*a")
    file:close()
  end
end

function request()
  dealt = dealt % #deck + 1
  return deck[dealt]
end

function response(status, _, body)
  local answered = status == 200 or status == 302
  if not answered or body:find('"success":false', 1, true) then wrong = wrong + 1 end
end

function done(run)
  local lost = run.errors.connect + run.errors.write + run.errors.timeout
  print(("RESULT %d %d %d"):format(run.requests, run.duration, lost + only:get("wrong")))
end
