# Deep equality, except that objects may have more members than are wanted, as a later release's
# answers may. Numbers are compared to within 1e-12.
def includes($wanted):
  . as $found
  | if type != ($wanted | type) then false
    elif type == "number" then (. - $wanted | fabs) <= 1e-12
    elif type == "array" then
      length == ($wanted | length) and all(keys[]; . as $at | $found[$at] | includes($wanted[$at]))
    elif type == "object" then
      all($wanted | keys[]; . as $key | $found | has($key) and (.[$key] | includes($wanted[$key])))
    else . == $wanted
    end;
