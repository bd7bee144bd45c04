file(GLOB configs CONFIGURE_DEPENDS *.yaml)
file(GLOB slurm CONFIGURE_DEPENDS slurm/*)
install(FILES ${configs} DESTINATION share/clrunner/configs)
install(PROGRAMS ${slurm} DESTINATION share/clrunner/configs/slurm)
