#!/bin/sh
# What starts LNet on the routers
modprobe lnet
lnetctl lnet configure
lnetctl net add --net o2ib1 --if ib0
lnetctl net add --net o2ib2 --if ib1
lnetctl set routing 1
